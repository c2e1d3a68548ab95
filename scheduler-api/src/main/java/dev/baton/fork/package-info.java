/** Task groups, joins and the work-stealing queue. */
package dev.baton.fork;
