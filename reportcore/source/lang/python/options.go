package python

import (
	"strings"
	"sync"
)

// Effect is what an option does to a run.
type Effect uint8

// An option that is not in the table may change results.
const (
	ChangesResults Effect = iota // it names the series, and a rerun repeats it
	ChangesOutput                // a rerun repeats it
	ChoosesTests                 // a rerun replaces it
)

// optionTable has the options of pytest and of common plugins. Commas join the spellings of one option.
// A final = means that it takes a value, ? that it may, and ! that it takes one which is never a secret.
var optionTable = map[Effect]string{
	// These say which tests run, in what order, and whether any do.
	ChoosesTests: `-k= -m= -x,--exitfirst --maxfail= --lf,--last-failed --ff,--failed-first --nf,--new-first
		--lfnf,--last-failed-no-failures= --sw,--stepwise --sw-skip,--stepwise-skip --sw-reset,--stepwise-reset
		--cache-clear --pyargs --ignore= --ignore-glob= --deselect= --keep-duplicates,--keepduplicates
		--collect-in-virtualenv --co,--collect-only,--collectonly --markers --fixtures,--funcargs --fixtures-per-test
		--cache-show? --setup-only,--setuponly --setup-plan,--setupplan -V,--version -h,--help -f,--looponfail
		--testmon --testmon-noselect --testmon-nocollect --testmon-forceselect --no-testmon --picked?
		--continue-on-collection-errors --splits= --group= --shard-id= --num-shards=`,
	// Those that let pytest collect more, or keep its order, are here too, as a rerun cannot do without them.
	ChangesOutput: `--pdb --pdbcls= --trace --capture= -s --durations= --durations-min= -v,--verbose -q,--quiet
		--verbosity= --no-header --no-summary --no-fold-skipped --force-short-summary -r,--report-chars=
		--disable-warnings,--disable-pytest-warnings -l,--showlocals --no-showlocals --tb= --xfail-tb --show-capture=
		--full-trace,--fulltrace --color= --code-highlight= --pastebin= --trace-config,--traceconfig --debug?
		--setup-show,--setupshow --doctest-report= --doctest-continue-on-failure
		--doctest-modules --doctest-glob= --doctest-ignore-import-errors
		--log-format= --log-date-format= --log-cli-level= --log-cli-format= --log-cli-date-format= --log-file=
		--log-file-mode= --log-file-level= --log-file-format= --log-file-date-format= --log-auto-indent=
		--junitxml,--junit-xml= --junitprefix,--junit-prefix= --report-log= --report-junit= --html-report=
		--html= --self-contained-html --json-report --json-report-file= --alluredir=
		--cov? --cov-reset --cov-report= --cov-config= --no-cov-on-fail --no-cov --cov-fail-under= --cov-append
		--cov-branch --cov-precision= --cov-context= --rerun-show-tracebacks --testrunuid=
		--randomly-dont-reorganize`,
	ChangesResults: `-W,--pythonwarnings! --max-warnings! --strict-config --strict-markers --strict --runxfail
		--confcutdir= --noconftest --import-mode! -c,--config-file= --rootdir= --basetemp= -p!
		--disable-plugin-autoload -o,--override-ini= --assert! --log-level! --log-disable!
		--randomly-seed! --randomly-dont-reset-seed
		--reruns! --force-reruns! --only-rerun= --rerun-except= --rerun-exclude-path= --reruns-delay!
		--reruns-delay-backoff-factor! --reruns-mode! --max-suite-reruns! --fail-on-flaky
		-n,--numprocesses! --maxprocesses! --max-worker-restart! --ramp! --dist! -d --loadscope-reorder
		--no-loadscope-reorder --tx= --px= --rsyncdir= --rsyncignore= --maxschedchunk! --timeout!`,
}

// optionRow is what the table says of an option.
type optionRow struct {
	name   string // its first spelling
	effect Effect
	value  string // its final mark, or empty
}

var optionRows = sync.OnceValue(func() map[string]optionRow {
	rows := map[string]optionRow{}
	for effect, text := range optionTable {
		for _, entry := range strings.Fields(text) {
			names := strings.TrimRight(entry, "=?!")
			first, _, _ := strings.Cut(names, ",")
			for name := range strings.SplitSeq(names, ",") {
				rows[name] = optionRow{first, effect, entry[len(names):]}
			}
		}
	}
	return rows
})
