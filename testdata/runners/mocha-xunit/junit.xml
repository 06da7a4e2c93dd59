<testsuite name="Mocha Tests" tests="8" failures="0" errors="5" skipped="1" timestamp="Sat, 02 Jan 2027 13:09:38 GMT" time="0.004">
<testcase classname="" name="isn&#x27;t in a suite" file="/home/dev/src/mocha-xunit/test/cart.test.js" time="0.002"><failure>The input did not match the regular expression /[&#x27;&#x22;(]/. Input:

&#x27;a&#x27;

AssertionError [ERR_ASSERTION]: The input did not match the regular expression /[&#x27;&#x22;(]/. Input:

&#x27;a&#x27;

    at Context.&#x3C;anonymous&#x3E; (test/cart.test.js:32:10)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="cart" name="is ok" file="/home/dev/src/mocha-xunit/test/cart.test.js" time="0"/>
<testcase classname="cart" name="is skipped" file="/home/dev/src/mocha-xunit/test/cart.test.js" time="0"><skipped/></testcase>
<testcase classname="cart" name="adds totals" file="/home/dev/src/mocha-xunit/test/cart.test.js" time="0"><failure>Expected values to be strictly equal:

2 !== 3


      + expected - actual

      -2
      +3
      
AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:

2 !== 3

    at Context.&#x3C;anonymous&#x3E; (test/cart.test.js:11:12)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="cart" name="table 2" file="/home/dev/src/mocha-xunit/test/cart.test.js" time="0"/>
<testcase classname="cart" name="table 9" file="/home/dev/src/mocha-xunit/test/cart.test.js" time="0"><failure>Expected values to be strictly equal:

2 !== 9


      + expected - actual

      -2
      +9
      
AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:

2 !== 9

    at Context.&#x3C;anonymous&#x3E; (test/cart.test.js:16:14)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="cart" name="via helper" file="/home/dev/src/mocha-xunit/test/cart.test.js" time="0.001"><failure>not positive

      + expected - actual

      -false
      +true
      
AssertionError [ERR_ASSERTION]: not positive
    at exports.positive (support/helpers.js:3:10)
    at Context.&#x3C;anonymous&#x3E; (test/cart.test.js:21:5)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="cart when empty" name="adds totals" file="/home/dev/src/mocha-xunit/test/cart.test.js" time="0"><failure>Cannot read properties of undefined (reading &#x27;id&#x27;)
TypeError: Cannot read properties of undefined (reading &#x27;id&#x27;)
    at exports.first (src/cart.js:2:16)
    at Context.&#x3C;anonymous&#x3E; (test/cart.test.js:26:7)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
</testsuite>
