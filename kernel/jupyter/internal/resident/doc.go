// Package resident keeps the resident size of an idle process small.
package resident
