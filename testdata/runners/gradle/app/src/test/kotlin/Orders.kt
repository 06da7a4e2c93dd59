package com.acme

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

data class Order(val id: Int)

class OrderTest {
    @Test
    fun `ships an order`() {
        assertEquals("${Order(1).id} }", "2")
    }

    @Test
    fun short() = assertEquals(1, 2)

    @Test
    fun ok() {}
}
