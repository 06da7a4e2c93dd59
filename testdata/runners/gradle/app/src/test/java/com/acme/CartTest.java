package com.acme;

import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

class CartTest extends Contract {
    @Test
    void ok() {}

    @Test
    @DisplayName("adds two items")
    void adds() {
        assertEquals(3, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 9})
    void table(int want) {
        assertEquals(want, 2);
    }

    @Nested
    @DisplayName("when it is empty")
    class WhenEmpty {
        @Test
        void adds() {
            assertEquals(0, 1);
        }
    }
}
