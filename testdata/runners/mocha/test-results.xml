<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests" time="0.008" tests="8" failures="5" skipped="1">
  <testsuite name="Root Suite" timestamp="2027-01-02T13:10:21" tests="1" time="0.000" failures="1">
    <testcase name="isn&apos;t in a suite" time="0.001" classname="isn&apos;t in a suite">
      <failure message="The input did not match the regular expression /[&apos;&quot;(]/. Input:

&apos;a&apos;
" type="AssertionError"><![CDATA[AssertionError [ERR_ASSERTION]: The input did not match the regular expression /['"(]/. Input:

'a'

    at Context.<anonymous> (test/cart.test.js:32:10)
    at process.processImmediate (node:internal/timers:483:21)

      + expected - actual:  failed to generate Mocha diff
]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="cart" timestamp="2027-01-02T13:10:21" tests="6" file="/home/dev/src/mocha/test/cart.test.js" time="0.000" failures="3">
    <testcase name="cart is ok" time="0.000" classname="is ok">
    </testcase>
    <testcase name="cart adds totals" time="0.001" classname="adds totals">
      <failure message="Expected values to be strictly equal:

2 !== 3
" type="AssertionError"><![CDATA[AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:

2 !== 3

    at Context.<anonymous> (test/cart.test.js:11:12)
    at process.processImmediate (node:internal/timers:483:21)

      + expected - actual

      -2
      +3
      ]]></failure>
    </testcase>
    <testcase name="cart table 2" time="0.000" classname="table 2">
    </testcase>
    <testcase name="cart table 9" time="0.001" classname="table 9">
      <failure message="Expected values to be strictly equal:

2 !== 9
" type="AssertionError"><![CDATA[AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:

2 !== 9

    at Context.<anonymous> (test/cart.test.js:16:14)
    at process.processImmediate (node:internal/timers:483:21)

      + expected - actual

      -2
      +9
      ]]></failure>
    </testcase>
    <testcase name="cart via helper" time="0.000" classname="via helper">
      <failure message="not positive" type="AssertionError"><![CDATA[AssertionError [ERR_ASSERTION]: not positive
    at exports.positive (support/helpers.js:3:10)
    at Context.<anonymous> (test/cart.test.js:21:5)
    at process.processImmediate (node:internal/timers:483:21)

      + expected - actual

      -false
      +true
      ]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="when empty" timestamp="2027-01-02T13:10:21" tests="1" file="/home/dev/src/mocha/test/cart.test.js" time="0.000" failures="1">
    <testcase name="cart when empty adds totals" time="0.000" classname="adds totals">
      <failure message="Cannot read properties of undefined (reading &apos;id&apos;)" type="TypeError"><![CDATA[TypeError: Cannot read properties of undefined (reading 'id')
    at exports.first (src/cart.js:2:16)
    at Context.<anonymous> (test/cart.test.js:26:7)
    at process.processImmediate (node:internal/timers:483:21)]]></failure>
    </testcase>
  </testsuite>
</testsuites>