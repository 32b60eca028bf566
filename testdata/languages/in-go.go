package main

import (
	"bytes"
	"log"
	"os"
)

func main() {
	maze, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	line := bytes.IndexByte(maze, '\n') + 1
	from := make([]int, len(maze))
	for queue := []int{1}; len(queue) > 0; queue = queue[1:] {
		for _, step := range []int{-line, 1, line, -1} {
			if next := queue[0] + step; next > 1 && next < len(maze) && maze[next] == ' ' && from[next] == 0 {
				from[next], queue = queue[0], append(queue, next)
			}
		}
	}
	for at := len(maze) - 3; at > 0; at = from[at] {
		maze[at] = '*'
	}
	if err := os.WriteFile(os.Args[1], maze, 0o666); err != nil {
		log.Fatal(err)
	}
}
