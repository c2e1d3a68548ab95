/**
 * The values behind the sealed interfaces of {@link dev.baton.batch}. They are not exported, so a
 * component can be added to any of them without breaking a program.
 */
package dev.baton.batch.spec;
