// expect: memory
package main

import "bytes"

var kept [][]byte

func main() {
	for range 2000 {
		kept = append(kept, bytes.Repeat([]byte{1}, 1<<20))
	}
}
