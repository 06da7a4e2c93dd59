package com.acme;

import org.junit.jupiter.api.*;

abstract class Contract {
    @Test
    void inherited() {
        Assertions.fail("broken contract");
    }
}
