package io.podmuster.fit;

import java.util.Map;

/** All that a selector can read of each device. The maps go by domain, and then by name. */
record DeviceColumns(
    int size,
    Column<Object> drivers,
    Column<Object> allowsMultiple,
    Map<String, Map<String, Column<Object>>> attributes,
    Map<String, Map<String, Column<Object>>> capacity) {}
