// Package testenv finds what some tests need and a bare machine lacks.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return dir
		}
	}
	t.Skip("not inside the checkout")
	return ""
}

// Shared returns the path of public test data, such as "customers/telco.csv",
// or skips the test. The data lives beside the checkout, under its own licences.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("public test data %s is absent", name)
	}
	return path
}

// Program returns the path of a program on PATH, or skips the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on PATH")
	}
	return path
}

// Setting returns an environment variable that names a service, or skips the test.
func Setting(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		Missing(t, name+" is not set")
	}
	return value
}

// Missing skips the test, or fails it where LIFECYCLE_TEST_ALL says that
// everything was installed, so that a broken install cannot pass as green.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("LIFECYCLE_TEST_ALL") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
