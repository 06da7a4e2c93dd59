#!/bin/sh
cd "$(dirname "$0")"
mocha --reporter mocha-junit-reporter "$@"
