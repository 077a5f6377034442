package socket

// offer leaves everything to the writer, since a write could wait.
func (*link) offer([]byte) (sent int) { return 0 }
