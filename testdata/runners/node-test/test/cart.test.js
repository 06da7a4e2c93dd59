const assert = require('node:assert'), { describe, it } = require('node:test');
const { first } = require('../src/cart.js');
const { positive } = require('../support/helpers.js');

describe('cart', () => {
  it('is ok', () => {});

  it.skip('is skipped', () => {});

  it('adds totals', () => {
    assert.strictEqual(1 + 1, 3);
  });

  for (const want of [2, 9]) {
    it(`table ${want}`, () => {
      assert.strictEqual(1 + 1, want);
    });
  }

  it('via helper', () => {
    positive(-1);
  });

  describe('when empty', () => {
    it('adds totals', () => {
      first([]);
    });
  });
});

it("isn't in a suite", () => {
  assert.match('a', /['"(]/);
});
