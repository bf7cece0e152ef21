#pragma once

#include <lucida/math/vector.h>
#include <lucida/plugin/description.h>

#include <chrono>
#include <cmath>
#include <numbers>

namespace lucida {

/// A place on Earth and a moment there; by default Tokyo on a summer afternoon.
struct PlaceAndTime {
    float latitude = 35.6894F;
    float longitude = 139.6917F;
    float timezone = 9;
    int year = 2010;
    int month = 7;
    int day = 10;
    float hour = 15;
    float minute = 0;
    float second = 0;

    template <class T>
    static void declare(Description<T>& about) {
        about.value(&T::latitude, "latitude", "Degrees north").range(-90, 90);
        about.value(&T::longitude, "longitude", "Degrees east").range(-360, 360);
        about.value(&T::timezone, "timezone", "Hours ahead of universal time").range(-24, 24);
        about.value(&T::year, "year", "The date").range(1, 9999);
        about.value(&T::month, "month", "The date").range(1, 12);
        about.value(&T::day, "day", "The date").range(1, 31);
        about.value(&T::hour, "hour", "Local time").range(0, 24);
        about.value(&T::minute, "minute", "Local time").range(0, 60);
        about.value(&T::second, "second", "Local time").range(0, 60);
    }

    /// The way to the sun, as south, west and up. The Astronomical Almanac's short formulas are good to 0.01 degrees.
    Vec3 toward_sun() const {
        constexpr double degree = std::numbers::pi / 180;
        const std::chrono::sys_days date = std::chrono::year(year) / month / day;
        const std::chrono::sys_days epoch = std::chrono::year(2000) / 1 / 1;
        const double hours = hour - timezone + minute / 60.0 + second / 3600.0;
        const double days = static_cast<double>((date - epoch).count()) + (hours - 12) / 24;

        const double anomaly = (357.528 + 0.9856003 * days) * degree;
        const double ecliptic =
            (280.460 + 0.9856474 * days + 1.915 * std::sin(anomaly) + 0.020 * std::sin(2 * anomaly)) * degree;
        const double obliquity = (23.439 - 4e-7 * days) * degree;
        const double ascension = std::atan2(std::cos(obliquity) * std::sin(ecliptic), std::cos(ecliptic));
        const double declination = std::asin(std::sin(obliquity) * std::sin(ecliptic));
        const double hour_angle = (280.46061837 + 360.98564736629 * days + longitude) * degree - ascension;

        const double polar = std::sin(declination);
        const double outward = std::cos(declination) * std::cos(hour_angle);
        const double place = latitude * degree;
        return {static_cast<float>(outward * std::sin(place) - polar * std::cos(place)),
                static_cast<float>(std::cos(declination) * std::sin(hour_angle)),
                static_cast<float>(outward * std::cos(place) + polar * std::sin(place))};
    }
};

}  // namespace lucida
