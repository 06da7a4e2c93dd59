// The same names as in the other package.

describe('index', () => {
  test('starts', () => {});

  describe.each(['en', 'de'])('in %s', (locale) => {
    test('greets', () => {
      expect(locale).toBe('en');
    });
  });
});
