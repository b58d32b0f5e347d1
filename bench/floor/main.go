// Command floor does nothing. Its time is what any Go program costs to start.
package main

func main() {}
