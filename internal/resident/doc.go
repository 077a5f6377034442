// Package resident lets go of the pages that only start-up needs.
package resident
