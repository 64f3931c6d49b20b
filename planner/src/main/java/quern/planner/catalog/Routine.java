package quern.planner.catalog;

/** A function that a session has declared. */
public sealed interface Routine permits SqlFunction, JavaFunction {}
