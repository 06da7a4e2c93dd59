void MoneyTest::testAdd()
{
  CPPUNIT_ASSERT_EQUAL(3, add(1, 1));
}
