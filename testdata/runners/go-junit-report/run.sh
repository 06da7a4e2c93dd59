#!/bin/sh
cd "$(dirname "$0")"
go test -v -count=1 -timeout 2s ./... 2>&1 | go-junit-report > junit.xml
