#!/bin/sh
cd "$(dirname "$0")"
for p in api web; do (cd packages/$p && jest -i --reporters=jest-junit); done
(cd packages/ui && vitest run --reporter=junit --outputFile=junit.xml)
mkdir -p reports
for s in api web; do (cd services/$s && gotestsum --junitfile ../../reports/$s.xml); done
