package lru

import "testing"

func TestWhatIsUsedStaysAndTheRestIsBounded(t *testing.T) {
	cache := New[int, int](10_000)
	for key := range 1000 {
		cache.Put(key, -key, 900)
		if _, ok := cache.Get(0); !ok {
			t.Fatalf("the value in constant use was dropped after %d others", key)
		}
	}
	if held := len(cache.newer) + len(cache.older); held > 12 {
		t.Errorf("it holds %d values, where about 10 fit", held)
	}
	if value, ok := cache.Get(999); !ok || value != -999 {
		t.Errorf("the newest value is %d, %v", value, ok)
	}
}
