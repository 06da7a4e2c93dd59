describe('index', () => {
  test('starts', () => {
    expect(1).toBe(2);
  });
});
