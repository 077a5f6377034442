//go:build unix

package socket

import "syscall"

// offer writes as much as the system takes at once. The writer meets any error again.
func (l *link) offer(message []byte) (sent int) {
	raw, err := l.Conn.(syscall.Conn).SyscallConn()
	if err == nil {
		_ = raw.Write(func(fd uintptr) (done bool) {
			sent, _ = syscall.Write(int(fd), message)
			return true
		})
	}
	return max(sent, 0)
}
