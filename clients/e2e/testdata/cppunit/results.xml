<?xml version="1.0" encoding="UTF-8"?>
<TestRun>
  <FailedTests>
    <FailedTest id="2">
      <Name>MoneyTest::testAdd</Name>
      <FailureType>Assertion</FailureType>
      <Location><File>money_test.cpp</File><Line>3</Line></Location>
      <Message>equality assertion failed</Message>
    </FailedTest>
  </FailedTests>
  <SuccessfulTests>
    <Test id="1"><Name>MoneyTest::testZero</Name></Test>
  </SuccessfulTests>
</TestRun>
