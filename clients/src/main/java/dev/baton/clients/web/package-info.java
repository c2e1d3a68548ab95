/** A benchmark of a Spring Boot service on Baton and on Spring Boot's pools. */
@NullMarked
package dev.baton.clients.web;

import org.jspecify.annotations.NullMarked;
