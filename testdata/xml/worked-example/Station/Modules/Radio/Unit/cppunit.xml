<?xml version="1.0" encoding='ISO-8859-1' standalone='yes' ?>
<TestRun>
  <FailedTests>
    <FailedTest id="10">
      <Name>Packet::case10</Name>
      <FailureType>Assertion</FailureType>
      <Location>
        <File>src/packet_test.cpp</File>
        <Line>5</Line>
      </Location>
      <Message>equality assertion failed
- Expected: 12
- Actual  : 11
</Message>
    </FailedTest>
  </FailedTests>
  <SuccessfulTests>
    <Test id="1"><Name>Packet::case1</Name></Test>
    <Test id="2"><Name>Packet::case2</Name></Test>
    <Test id="3"><Name>Packet::case3</Name></Test>
    <Test id="4"><Name>Packet::case4</Name></Test>
    <Test id="5"><Name>Packet::case5</Name></Test>
    <Test id="6"><Name>Packet::case6</Name></Test>
    <Test id="7"><Name>Packet::case7</Name></Test>
    <Test id="8"><Name>Packet::case8</Name></Test>
    <Test id="9"><Name>Packet::case9</Name></Test>
    <Test id="11"><Name>Packet::case11</Name></Test>
    <Test id="12"><Name>Packet::case12</Name></Test>
    <Test id="13"><Name>Packet::case13</Name></Test>
    <Test id="14"><Name>Packet::case14</Name></Test>
    <Test id="15"><Name>Packet::case15</Name></Test>
    <Test id="16"><Name>Packet::case16</Name></Test>
    <Test id="17"><Name>Packet::case17</Name></Test>
  </SuccessfulTests>
</TestRun>
