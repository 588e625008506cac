package dev.flexdoctor.program;

/** A file that the user named, in a tree that also holds the files that it includes. */
public record GivenFile(FileTree tree, String path, String text) {}
