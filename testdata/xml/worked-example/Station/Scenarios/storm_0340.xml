<?xml version="1.0" encoding='ISO-8859-1' standalone='yes' ?>
<TestRun>
  <FailedTests>
    <FailedTest id="1">
      <Name>Storm::gusts are logged</Name>
      <FailureType>Assertion</FailureType>
      <Message>0 gusts in the log</Message>
    </FailedTest>
  </FailedTests>
  <SuccessfulTests>
  </SuccessfulTests>
</TestRun>
