//go:build e2e && unix

package server_test

import (
	"os/exec"
	"testing"
)

const cppUnitProgram = `#include <cppunit/TestResult.h>
#include <cppunit/TestResultCollector.h>
#include <cppunit/XmlOutputter.h>
#include <cppunit/extensions/HelperMacros.h>
#include <fstream>

struct Packet : CppUnit::TestFixture {
  void fits() { CPPUNIT_ASSERT_EQUAL(11, 11); }
  void overflows() {
    CPPUNIT_ASSERT_EQUAL(12, 11);
  }
  CPPUNIT_TEST_SUITE(Packet);
  CPPUNIT_TEST(fits);
  CPPUNIT_TEST(overflows);
  CPPUNIT_TEST_SUITE_END();
};

int main() {
  CppUnit::TestResult result;
  CppUnit::TestResultCollector collector;
  result.addListener(&collector);
  Packet::suite()->run(&result);
  std::ofstream file("results.xml");
  CppUnit::XmlOutputter(&collector, file).write();
}
`

func TestARealCppUnitFailureIsMarkedOnItsMethod(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tests/packet_test.cpp", cppUnitProgram)
	s := p.start(options{})
	build := exec.Command("sh", "-c", "g++ tests/packet_test.cpp -lcppunit -o packet_test && ./packet_test")
	build.Dir = p.dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	s.await("the run", func(now state) bool { return now.Status.Summary.Total == 2 })
	marks := s.marks()
	if len(marks) != 2 {
		t.Fatalf("marks: %q", marks)
	}
	contains(t, "the hint", marks[0], "tests/packet_test.cpp:10: failed here")
	contains(t, "the mark", marks[1], "tests/packet_test.cpp:9: ", "overflows: equality assertion failed", "Expected: 12")
}
