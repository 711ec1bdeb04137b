// Package packs holds the files that are built into the binary.
package packs

import (
	"embed"
	"io/fs"
)

//go:embed bigdata starter
var files embed.FS

// Bigdata is the pack for Hadoop, Spark and Hive platforms.
func Bigdata() fs.FS { return folder("bigdata") }

// Demo is the sample platform.
func Demo() fs.FS { return folder("bigdata/demo") }

// Starter is what `plumb init` writes.
func Starter() fs.FS { return folder("starter") }

// StarterQuestion is one that the starter can answer.
const StarterQuestion = "why did daily_report fail on 2025-08-12?"

func folder(name string) fs.FS {
	sub, _ := fs.Sub(files, name) // fails only for a malformed name
	return sub
}
