// Go's runtime can stop the endless loop for a collection only by SIGURG, which is the timer's signal too.
package main

import "C"

import (
	"fmt"
	"runtime"
)

func main() {
	go func() {
		for {
		}
	}()
	for range 10 {
		runtime.GC()
	}
	fmt.Println("collected")
}
