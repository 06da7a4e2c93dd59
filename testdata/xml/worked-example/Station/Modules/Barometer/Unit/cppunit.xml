<?xml version="1.0" encoding='ISO-8859-1' standalone='yes' ?>
<TestRun>
  <FailedTests>
  </FailedTests>
  <SuccessfulTests>
    <Test id="1"><Name>Altitude::case1</Name></Test>
    <Test id="2"><Name>Altitude::case2</Name></Test>
    <Test id="3"><Name>Altitude::case3</Name></Test>
    <Test id="4"><Name>Altitude::case4</Name></Test>
    <Test id="5"><Name>Altitude::case5</Name></Test>
    <Test id="6"><Name>Altitude::case6</Name></Test>
    <Test id="7"><Name>Altitude::case7</Name></Test>
    <Test id="8"><Name>Altitude::case8</Name></Test>
    <Test id="9"><Name>Pressure::case1</Name></Test>
    <Test id="10"><Name>Pressure::case2</Name></Test>
    <Test id="11"><Name>Pressure::case3</Name></Test>
    <Test id="12"><Name>Pressure::case4</Name></Test>
    <Test id="13"><Name>Pressure::case5</Name></Test>
    <Test id="14"><Name>Pressure::case6</Name></Test>
    <Test id="15"><Name>Pressure::case7</Name></Test>
    <Test id="16"><Name>Pressure::case8</Name></Test>
  </SuccessfulTests>
</TestRun>
