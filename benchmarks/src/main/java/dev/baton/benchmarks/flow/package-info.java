/** Channels, pipelines and streams beside their peers. Some of those need JDK 25. */
package dev.baton.benchmarks.flow;
