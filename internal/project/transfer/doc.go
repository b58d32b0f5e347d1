// Package transfer shows a project to the importers and the exporters.
package transfer
