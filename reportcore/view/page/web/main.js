// Wires up the toolbar, and draws the page after every change.

import { cases, data, is, keyOf, topSources } from './data.js';
import { byId, h, redraw } from './dom.js';
import { FILTERS, choices, hasStatusAndBadge, isFrom, setFilters } from './filters.js';
import { Found } from './found.js';
import { copy, followTheme, losesScroll } from './host.js';
import { reportMarkdown } from './markdown.js';
import { search, wordsOf } from './search.js';
import { htmlReportLink, sections } from './sections.js';
import { changes, medium, save, state, update } from './state.js';
import { summary } from './summary.js';
import { closeChoosers } from './table.js';
import { amount, button } from './widgets.js';

const searchField = /** @type {HTMLInputElement} */ (byId('search'));
const listOf = (/** @type {string} */ filter) => /** @type {HTMLSelectElement} */ (byId(filter));

/** @type {{key: string, found: Found, hidden: number} | undefined} */
let lastSearch;

const unresolved = cases.filter(is('failing')).concat(cases.filter(is('carried'))).filter(is('inAll'));

function currentView() {
  const index = data.sources.findIndex(({ label }) => label === state.source);
  const words = [choices.status.get(state.status) ?? '', state.badge, ...wordsOf(state.query)].filter(Boolean);
  const key = JSON.stringify([index, state.status, state.badge, words]);
  if (lastSearch?.key !== key) {
    const [isInSource, isChosen] = [isFrom(index), hasStatusAndBadge()];
    const found = new Found(search((test) => isInSource(test) && isChosen(test), state.query));
    lastSearch = { key, found, hidden: unresolved.length - found.count('failing') - found.count('carried') };
  }
  const source = index < 0 ? undefined : data.sources[index];
  return { ...lastSearch, source, words, filters: source ? [source.label, ...words] : words };
}

/** @param {string} query */
function setQuery(query) {
  scrollTo(0, 0);
  setFilters({ query });
}

/** @param {boolean} folded */
function foldAll(folded) {
  Object.assign(state, { allFolded: folded, allMessages: !folded, folded: {}, unfolded: {} });
}

/** A link to one test searches for it, and opens it. The address then drops it, so a reload keeps later searches. */
function followLink() {
  const query = new URLSearchParams(`id=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get('id');
  if (!query) {
    return;
  }
  history.replaceState(null, '', location.href.split('#')[0]);
  Object.assign(state, { query, source: '', status: '', badge: '' });
  update(() => {
    foldAll(false);
    const others = currentView().found.cases.filter((test) => !is('failing')(test) && !is('carried')(test));
    others.slice(0, 1).forEach((test) => (state.unfolded[`all:${keyOf(test)}`] = true));
  });
}

function clearButton() {
  return button('clear', 'Clear the search', () => {
    setFilters({ query: '', source: '', status: '', badge: '' });
    searchField.focus();
  });
}

/** @param {{state: string, title: string, text: string}} notice */
function noticePanel(notice) {
  const withFlags = notice.text.split(/(--[\w=.-]*\w)/).map((part, i) => (i % 2 ? h('code', '', part) : part));
  return h('section', `panel notice ${notice.state}`, h('h2', '', notice.title), h('p', '', withFlags));
}

function draw() {
  const { found, hidden, source, words, filters } = currentView();
  if (searchField.value !== state.query) {
    searchField.value = state.query;
  }
  FILTERS.forEach((filter) => (listOf(filter).value = state[filter]));
  const searching = words.length > 0 && cases.length > 0;
  const only = source ?? (topSources.length === 1 ? topSources[0] : undefined);
  byId('facts').textContent = only ? `${only.label} · ${only.facts}` : data.facts;
  byId('html-report').replaceChildren((only && htmlReportLink(only, 'button')) ?? '');
  byId('filters').textContent = filters.length > 0 ? `Only tests that match: ${filters.join(' ')}` : '';
  byId('matches').textContent = searching ? `${amount('total', found.cases.length)} found` : '';

  const lines = [...data.runNotes.map((note) => h('li', 'toned failed', note)),
    ...data.problems.map((text) => h('li', '', text))];
  const problems = lines.length > 0 && h('ul', { class: 'problems', 'aria-label': 'Problems' }, lines);
  const notice = data.notice && !searching && (!source || data.notice.state === 'results') && noticePanel(data.notice);
  const hiding = hidden > 0 && h('p', 'hiding', `The search hides ${amount('failing', hidden)}.`, clearButton());
  if (found.cases.length > 0) {
    const below = sections(found, searching || source !== undefined);
    redraw(byId('content'), [problems, hiding, summary(found, source, searching), notice, ...below]);
  } else if (searching || source) {
    const nothing = noticePanel({ state: 'empty', title: 'No test matches',
      text: 'A test must hold every word of the search, and pass every filter.' });
    nothing.append(clearButton());
    redraw(byId('content'), [problems, nothing]);
  } else {
    redraw(byId('content'), [notice, problems]);
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === '/' && event.target !== searchField && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    searchField.select();
    searchField.focus();
  } else if (event.key === 'Escape') {
    closeChoosers(null);
    if (event.target === searchField) {
      setQuery('');
    }
  }
}

function start() {
  const applyTheme = followTheme(() => medium.print);
  document.title = `${data.title} · Test report`;
  byId('title').textContent = data.title;
  byId('exported').textContent = data.exported;
  byId('toolbar').hidden = byId('copy').hidden = cases.length === 0;

  searchField.addEventListener('input', () => setQuery(searchField.value));
  for (const filter of FILTERS) {
    const list = listOf(filter);
    list.hidden = choices[filter].size === 0;
    choices[filter].forEach((text, value) => list.append(new Option(text, value)));
    list.addEventListener('change', () => setFilters({ [filter]: list.value }));
  }
  byId('fold').addEventListener('click', () => update(() => foldAll(true)));
  byId('unfold').addEventListener('click', () => update(() => foldAll(false)));
  byId('copy').addEventListener('click', () => {
    const { found, source, filters } = currentView();
    copy('the report as Markdown', reportMarkdown(found, source, filters));
  });
  document.addEventListener('keydown', onKey);
  document.addEventListener('pointerdown', (event) => closeChoosers(event.target));

  for (const event of ['beforeprint', 'afterprint']) {
    addEventListener(event, () => {
      medium.print = event === 'beforeprint';
      applyTheme();
      draw();
    });
  }
  changes.addEventListener('change', draw);
  addEventListener('hashchange', followLink);
  draw();
  followLink();
  if (losesScroll) {
    scrollTo(0, state.scroll);
    addEventListener('scrollend', () => {
      state.scroll = scrollY;
      save();
    });
  }
}

start();
