package resident

import (
	"os"
	"runtime"
)

// WarmHeap leaves some free heap whose pages the system has already supplied. Until the
// first collections, a small cell spends a quarter of its time waiting for new ones.
func WarmHeap() {
	const bytes = 2 << 20
	pages := make([][]byte, bytes/os.Getpagesize())
	for i := range pages {
		pages[i] = make([]byte, os.Getpagesize())
		pages[i][0] = 1
	}
	runtime.KeepAlive(pages)
	runtime.GC()
}
