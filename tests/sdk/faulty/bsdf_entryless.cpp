extern "C" int not_an_entry_point() { return 1; }
