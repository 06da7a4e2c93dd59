// Builds 41 to 52 of two environments with two shards each, as pytest's JUnit reports.

const SHARDS = {
  test_cart: ['test_total', 'test_discount', 'test_rounding', 'test_tax', 'test_currency[EUR]', 'test_currency[a b]'],
  test_api: ['test_login', 'test_search', 'test_upload', 'test_export', 'test_feed'],
};

/** The builds in which a test fails, by environment. */
const FAILS = {
  test_rounding: { py312: [45, 46, 47, 48, 49, 50, 51, 52] },
  test_discount: { py311: [51, 52], py312: [48, 49, 50, 51, 52] },
  test_tax: { py312: [41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52] },
  test_login: { py311: [42, 44, 47, 50] },
  test_upload: { py311: [43, 46], py312: [43, 46] },
  test_feed: { py311: [49, 50, 51] },
};

function testcase(module, name, environment, build) {
  const isSlow = build >= 50 &&
    (name === 'test_search' && environment === 'py311' || name === 'test_export' && environment === 'py312');
  const failure = FAILS[name]?.[environment]?.includes(build)
    ? `<failure message="assert 89.99 == 90">def ${name}():\n&gt;       assert ${name.slice(5)}() == 90\n` +
      `E       assert ${name.length}.99 == 90\n\ntests/${module}.py:1: AssertionError</failure>`
    : '';
  return `<testcase classname="tests.${module}" name="${name}" time="${isSlow ? 3.6 : 0.2}">${failure}</testcase>`;
}

/** The files of the project. Without its source, nothing says which file a test is in. */
export function matrix({ source, from = 41 }) {
  const files = { 'pytest-report-lsp.toml': 'builds = ["builds"]' };
  Object.entries(SHARDS).forEach(([module, names], shard) => {
    if (source) {
      const functions = new Set(names.map((name) => name.split('[')[0]));
      files[`tests/${module}.py`] = [...functions].map((name) => `def ${name}(): pass\n`).join('');
    }
    for (let build = from; build <= 52; build++) {
      ['py311', 'py312'].forEach((environment, minute) => {
        const cases = names.map((name) => testcase(module, name, environment, build)).join('');
        const timestamp = `2024-03-${build - 30}T10:0${minute}:0${shard}+00:00`;
        files[`builds/${build}/junit-${environment}-shard-${shard + 1}/junit.xml`] =
          `<testsuites><testsuite name="pytest" timestamp="${timestamp}">${cases}</testsuite></testsuites>`;
      });
    }
  });
  return files;
}
