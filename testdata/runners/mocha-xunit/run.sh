#!/bin/sh
cd "$(dirname "$0")"
mocha --reporter xunit --reporter-option output=junit.xml "$@"
