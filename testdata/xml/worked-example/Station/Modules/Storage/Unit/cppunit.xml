<?xml version="1.0" encoding='ISO-8859-1' standalone='yes' ?>
<TestRun>
  <FailedTests>
    <FailedTest id="1">
      <Name>Card::mount</Name>
      <FailureType>Error</FailureType>
      <Message>uncaught exception of type std::runtime_error
- no card
</Message>
    </FailedTest>
  </FailedTests>
  <SuccessfulTests>
  </SuccessfulTests>
</TestRun>
