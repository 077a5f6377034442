// Package resident fits the pages that a kernel holds to those that its cells need.
package resident
