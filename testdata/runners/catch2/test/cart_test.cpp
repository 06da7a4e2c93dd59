#include <catch2/catch_test_macros.hpp>
#include <stdexcept>

TEST_CASE("is ok") { CHECK(true); }

TEST_CASE("adds totals", "[cart]") {
  int total = 1'000;
  REQUIRE(total == 3);
}

TEST_CASE("a cart") {
  SECTION("starts empty") {
    CHECK(0 == 0);
  }
  SECTION("takes an item") {
    CHECK(1 == 2);
  }
}

struct Db {};
TEST_CASE_METHOD(Db, "throws") {
  throw std::runtime_error(R"(no ")" "db");
}

SCENARIO("paying") {
  GIVEN("no money") {
    FAIL("declined");
  }
}
