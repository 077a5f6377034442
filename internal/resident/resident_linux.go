package resident

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"syscall"
)

// Release unmaps the pages of the program's code and constants. They stay in the
// system's file cache, and come back as they are used. Start-up touches most of
// them once, and the system maps up to 2 MB around each touch.
func Release() {
	for _, m := range unchangedMappings() {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, m.start, m.end-m.start, syscall.MADV_DONTNEED) // failing costs only memory
	}
}

type mapping struct {
	start, end        uintptr
	permissions, file string
	changed           bool
}

// unchangedMappings are the read-only ones that hold exactly what the program's
// file holds. The loader, or a debugger, may have written to others.
func unchangedMappings() (unchanged []mapping) {
	listing, _ := os.ReadFile("/proc/self/smaps")
	all, code := parseMappings(string(listing)), reflect.ValueOf(parseMappings).Pointer()
	program := ""
	for _, m := range all {
		if m.start <= code && code < m.end {
			program = m.file
		}
	}
	for _, m := range all {
		if m.file != "" && m.file == program && !m.changed && !strings.Contains(m.permissions, "w") {
			unchanged = append(unchanged, m)
		}
	}
	return unchanged
}

func parseMappings(smaps string) (all []mapping) {
	for line := range strings.Lines(smaps) {
		switch fields := strings.Fields(line); {
		case len(fields) >= 5 && strings.Contains(fields[0], "-"):
			m := mapping{permissions: fields[1], file: strings.Join(fields[5:], " ")}
			_, err := fmt.Sscanf(fields[0], "%x-%x", &m.start, &m.end)
			m.changed = err != nil
			all = append(all, m)
		case len(fields) == 3 && (fields[0] == "Anonymous:" || fields[0] == "Swap:") && fields[1] != "0":
			all[len(all)-1].changed = true
		}
	}
	return all
}
