<%@ page contentType="text/html; charset=UTF-8" %>
<p id="VERSION">${bill}</p>
