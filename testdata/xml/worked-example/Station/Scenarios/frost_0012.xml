<?xml version="1.0" encoding='ISO-8859-1' standalone='yes' ?>
<TestRun>
  <FailedTests>
    <FailedTest id="1">
      <Name>Frost::alarm</Name>
      <FailureType>Assertion</FailureType>
      <Message>no alarm below 0</Message>
    </FailedTest>
    <FailedTest id="2">
      <Name>Frost::heater</Name>
      <FailureType>Assertion</FailureType>
      <Message>the heater stayed off</Message>
    </FailedTest>
  </FailedTests>
  <SuccessfulTests>
  </SuccessfulTests>
</TestRun>
