<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="cart" time="0.002837" disabled="0" errors="0" tests="7" failures="4" skipped="1" hostname="host">
		<testcase name="is ok" time="0.000481" classname="test"/>
		<testcase name="is skipped" time="0.000081" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="adds totals" time="0.000773" classname="test" failure="Expected values to be strictly equal:2 !== 3">
			<failure type="testCodeFailure" message="Expected values to be strictly equal:2 !== 3">
[Error [ERR_TEST_FAILURE]: Expected values to be strictly equal:

2 !== 3
] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
  
  2 !== 3
  
      at TestContext.&lt;anonymous> (/home/dev/src/node-test/test/cart.test.js:11:12)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 2,
    expected: 3,
    operator: 'strictEqual'
  }
}
			</failure>
		</testcase>
		<testcase name="table 2" time="0.000080" classname="test"/>
		<testcase name="table 9" time="0.000111" classname="test" failure="Expected values to be strictly equal:2 !== 9">
			<failure type="testCodeFailure" message="Expected values to be strictly equal:2 !== 9">
[Error [ERR_TEST_FAILURE]: Expected values to be strictly equal:

2 !== 9
] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
  
  2 !== 9
  
      at TestContext.&lt;anonymous> (/home/dev/src/node-test/test/cart.test.js:16:14)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 2,
    expected: 9,
    operator: 'strictEqual'
  }
}
			</failure>
		</testcase>
		<testcase name="via helper" time="0.000121" classname="test" failure="not positive">
			<failure type="testCodeFailure" message="not positive">
[Error [ERR_TEST_FAILURE]: not positive] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: not positive
      at exports.positive (/home/dev/src/node-test/support/helpers.js:3:10)
      at TestContext.&lt;anonymous> (/home/dev/src/node-test/test/cart.test.js:21:5)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: false,
    expected: true,
    operator: '=='
  }
}
			</failure>
		</testcase>
		<testsuite name="when empty" time="0.000279" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="host">
			<testcase name="adds totals" time="0.000106" classname="test" failure="Cannot read properties of undefined (reading 'id')">
				<failure type="testCodeFailure" message="Cannot read properties of undefined (reading 'id')">
Error [ERR_TEST_FAILURE]: Cannot read properties of undefined (reading 'id')
    at new Promise (&lt;anonymous>)
    at Array.map (&lt;anonymous>) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: TypeError [Error]: Cannot read properties of undefined (reading 'id')
      at exports.first (/home/dev/src/node-test/src/cart.js:2:16)
      at TestContext.&lt;anonymous> (/home/dev/src/node-test/test/cart.test.js:26:7)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.start (node:internal/test_runner/test:702:17)
      at node:internal/test_runner/test:1133:71
      at node:internal/per_context/primordials:482:82
      at new Promise (&lt;anonymous>)
      at new SafePromise (node:internal/per_context/primordials:450:29)
      at node:internal/per_context/primordials:482:9
}
				</failure>
			</testcase>
		</testsuite>
	</testsuite>
	<testcase name="isn't in a suite" time="0.000637" classname="test" failure="The input did not match the regular expression /['&amp;quot;(]/. Input:'a'">
		<failure type="testCodeFailure" message="The input did not match the regular expression /['&amp;quot;(]/. Input:'a'">
[Error [ERR_TEST_FAILURE]: The input did not match the regular expression /['"(]/. Input:

'a'
] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: The input did not match the regular expression /['"(]/. Input:
  
  'a'
  
      at TestContext.&lt;anonymous> (/home/dev/src/node-test/test/cart.test.js:32:10)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Suite.postRun (node:internal/test_runner/test:889:19)
      at Suite.run (node:internal/test_runner/test:1150:10)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 'a',
    expected: /['"(]/,
    operator: 'match'
  }
}
		</failure>
	</testcase>
	<!-- tests 8 -->
	<!-- suites 2 -->
	<!-- pass 2 -->
	<!-- fail 5 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 88.826442 -->
</testsuites>
