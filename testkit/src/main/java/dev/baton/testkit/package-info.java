/**
 * Tests for code that uses Baton: {@link dev.baton.testkit.TestScheduler} runs it in an order that
 * a seed chooses, on a virtual clock, and {@link dev.baton.testkit.ScheduleTest} tries many seeds.
 * {@link dev.baton.testkit.ProviderContract} tests a scheduler of your own.
 */
package dev.baton.testkit;
