// Package schema describes the JSON that commands read.
package schema
