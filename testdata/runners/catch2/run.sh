#!/bin/sh
cd "$(dirname "$0")"
cmake -S . -B build >/dev/null && cmake --build build >/dev/null || exit
build/cart_test --reporter junit --out junit.xml "$@"
