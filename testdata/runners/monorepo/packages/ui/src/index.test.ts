import { describe, expect, test } from 'vitest';

const half = <T extends number>(n: T): number => n / 2;

describe('index', () => {
  test.each<{ n: number }>([{ n: 2 }, { n: 4 }])('halves $n', ({ n }) => {
    expect(half(n)).toBe(1);
  });
});
